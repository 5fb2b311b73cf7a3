#!/bin/sh
# Redis as nativelike needs it, for Compose and the chart. Reads PORT, MAXMEMORY and the password, REDISCLI_AUTH.
set -eu
[ -n "${REDISCLI_AUTH:-}" ] || unset REDISCLI_AUTH

case $1 in
serve)
    shift
    # Deleted and expired text stays in the append-only file until it is rewritten.
    while sleep "${REWRITE_SECONDS:-3600}"; do redis-cli -p "$PORT" bgrewriteaof || true; done &
    exec redis-server --port "$PORT" --protected-mode no --requirepass "${REDISCLI_AUTH:-}" \
        --appendonly yes --appendfsync always --save "" --maxmemory "$MAXMEMORY" --maxmemory-policy noeviction "$@"
    ;;
ready)
    [ "$(redis-cli -p "$PORT" ping)" = PONG ]
    ;;
*)
    echo "usage: redis.sh serve [REDIS OPTION]... | ready" >&2
    exit 2
    ;;
esac
