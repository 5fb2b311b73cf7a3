#!/bin/sh
# Redis as nativelike needs it, for Compose and the chart. Reads PORT, MAXMEMORY and the password, REDISCLI_AUTH.
# Run it in the data folder.
set -eu
[ -n "${REDISCLI_AUTH:-}" ] || unset REDISCLI_AUTH

case ${1:-} in
serve)
    shift
    if [ -e restore.rdb ]; then
        # With appendonly on, Redis ignores a snapshot unless it has this name.
        rm -rf appendonlydir
        mv restore.rdb appendonly.aof
    fi
    # Deleted and expired text stays in the append-only file until it is rewritten.
    while sleep "${REWRITE_SECONDS:-3600}"; do redis-cli -p "$PORT" bgrewriteaof || true; done &
    exec redis-server --port "$PORT" --protected-mode no --requirepass "${REDISCLI_AUTH:-}" \
        --appendonly yes --appendfsync always --save "" --maxmemory "$MAXMEMORY" --maxmemory-policy noeviction "$@"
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
