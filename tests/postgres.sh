#!/usr/bin/env bash
# Runs a command beside a PostgreSQL server of its own, which the ledger's tests then use:
#   tests/postgres.sh cargo test --workspace ledger
set -euo pipefail

programs=$(dirname "$(command -v initdb || find /usr/lib/postgresql -name initdb | sort -V | tail -1)")
folder=$(mktemp -d)
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

# PostgreSQL refuses to run as root.
owner=()
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  owner=(runuser -u postgres --)
fi
as_owner() { (cd "$folder" && "${owner[@]}" "$@" >/dev/null); }
trap 'as_owner "$programs/pg_ctl" -D data -m immediate stop; rm -rf "$folder"' EXIT

as_owner "$programs/initdb" -D data -U tests -A trust -E UTF8 --no-sync
as_owner openssl req -new -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost \
  -addext subjectAltName=DNS:localhost -keyout data/server.key -out data/server.crt 2>/dev/null
# Any role but the tests' own needs TLS and a password.
as_owner tee data/pg_hba.conf <<'END'
host all tests 127.0.0.1/32 trust
hostssl all all 127.0.0.1/32 scram-sha-256
END
as_owner "$programs/pg_ctl" -D data -l log -w start \
  -o "-h 127.0.0.1 -p $port -k '' -c ssl=on -c max_wal_size=256MB -c max_connections=200"

ONRECORD_TEST_POSTGRES=postgres://tests@127.0.0.1:$port/postgres "$@"
