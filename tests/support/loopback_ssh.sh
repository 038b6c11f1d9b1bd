# shellcheck shell=sh
# A real OpenSSH server on 127.0.0.1, with throwaway keys, in the working directory. Source it after
# tap.sh.

SSHD=$(PATH=$PATH:/usr/sbin:/sbin command -v sshd)

# As root it needs /run/sshd, which it gets in a mount namespace of its own.
exec_sshd() {
    set -- "$SSHD" -D -e -f "$PWD/sshd_config" -p "$1"
    [ "$(id -u)" = 0 ] || exec "$@"
    exec unshare --mount sh -ec 'mount -t tmpfs run /run; mkdir -m 755 /run/sshd; exec "$@"' sh "$@"
}

# The server writes its pid file only once it has the port.
listen_on() {
    exec_sshd "$1" 2>sshd.log &
    sshd_pid=$!
    while [ ! -s sshd.pid ]; do
        kill -0 "$sshd_pid" 2>/dev/null || return 1
        sleep 0.02
    done
}

# start_loopback_ssh: from now on `ssh 127.0.0.1` logs in to it, with $STAGE/bin on the remote PATH.
# The server ends when this shell does.
start_loopback_ssh() {
    if [ -z "$SSHD" ] || ! real_ssh=$(command -v ssh); then skip "OpenSSH is not installed"; fi
    [ "$(id -u)" != 0 ] || need_private_mounts
    for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f "$key"; done
    cat >sshd_config <<END
ListenAddress 127.0.0.1
HostKey "$PWD/host_key"
AuthorizedKeysFile "$PWD/user_key.pub"
PidFile "$PWD/sshd.pid"
AuthenticationMethods publickey
DisableForwarding yes
PermitUserRC no
StrictModes no
SetEnv "PATH=$STAGE/bin:/usr/bin:/bin" "HOME=$PWD"
END
    port=$((20000 + $$ % 10000))
    until listen_on "$port"; do
        grep -q 'in use' sshd.log || fail "sshd does not start: $(cat sshd.log)"
        port=$((port + 1))
    done
    trap 'kill "$sshd_pid"' EXIT
    echo "[127.0.0.1]:$port $(cat host_key.pub)" >known_hosts
    cat >ssh_config <<END
HostName 127.0.0.1
Port $port
IdentityFile "$PWD/user_key"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "$PWD/known_hosts"
GlobalKnownHostsFile /dev/null
KexAlgorithms curve25519-sha256
END
    mkdir bin
    printf '#!/bin/sh\nexec "%s" -F "%s" "$@"\n' "$real_ssh" "$PWD/ssh_config" >bin/ssh
    chmod +x bin/ssh
    PATH=$PWD/bin:$PATH
}
