repo:
  namespace: papillon
