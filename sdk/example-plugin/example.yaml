components:
  - name: example
    library: example.so # found beside this file, or in the plugin folder
    description: Resource use of this process, from getrusage
    lazy: true # loaded only by programs that ask for its events
    options:
      children: false
