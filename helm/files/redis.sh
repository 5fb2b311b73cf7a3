#!/bin/sh
# Redis as nativelike needs it, for Compose and the chart. Reads PORT, MAXMEMORY and the password, REDISCLI_AUTH.
# Run it in the data folder.
set -eu
[ -n "${REDISCLI_AUTH:-}" ] || unset REDISCLI_AUTH

rewriting() {
    redis-cli -p "$PORT" info persistence | grep -Eq '^aof_rewrite_(in_progress|scheduled):1'
}

# Deleted and expired text stays in the append-only file until it is rewritten.
rewrite() {
    # An expired key is written out like any other until something has looked at it.
    redis-cli -p "$PORT" --scan >/dev/null || return 0
    while rewriting; do sleep 0.1; done
    redis-cli -p "$PORT" bgrewriteaof || return 0
    while rewriting; do sleep 0.1; done
}

case ${1:-} in
serve)
    shift
    if [ -e restore.rdb ]; then
        # With appendonly on, Redis ignores a snapshot unless it has this name.
        rm -rf appendonlydir
        mv restore.rdb appendonly.aof
    fi
    # A rewrite or a backup that was cut short leaves its copy of the data behind.
    rm -f temp-*.aof temp-*.rdb backup.rdb
    redis-server --port "$PORT" --protected-mode no --requirepass "${REDISCLI_AUTH:-}" \
        --appendonly yes --appendfsync always --save "" --maxmemory "$MAXMEMORY" --maxmemory-policy noeviction "$@" &
    server=$!
    {
        until [ "$(redis-cli -p "$PORT" ping 2>/dev/null)" = PONG ]; do sleep 1; done
        while rewrite; do sleep "${REWRITE_SECONDS:-1800}"; done
    } &
    trap 'rewrite; kill "$server"; wait "$server"; exit $?' TERM INT
    wait "$server"
    ;;
ready)
    [ "$(redis-cli -p "$PORT" ping)" = PONG ]
    ;;
backup)
    # By way of a file, as on standard output redis-cli leaves a marker after the data.
    trap 'rm -f backup.rdb' EXIT
    redis-cli -p "$PORT" --rdb backup.rdb >&2
    cat backup.rdb
    ;;
restore)
    trap 'rm -f incoming.rdb' EXIT
    cat >incoming.rdb
    if ! redis-check-rdb incoming.rdb >/dev/null; then
        echo "that is not a whole backup, so nothing was changed" >&2
        exit 1
    fi
    mv incoming.rdb restore.rdb
    echo "Redis is restarting from the backup" >&2
    redis-cli -p "$PORT" shutdown nosave
    ;;
*)
    echo "usage: redis.sh serve [REDIS OPTION]... | ready | backup >FILE | restore <FILE" >&2
    exit 2
    ;;
esac
