#!/bin/bash
# two-hosts.sh COMMAND...: runs a command with mpirun on two "hosts", a rank on each. Each host has its own name, its own
# network and its own MPI daemon, and one virtual cable joins them, so the ranks talk over TCP. It needs Linux, root and `ip`.
# The second host sees the folder $HIDDEN, if that is set, as empty.
set -euo pipefail
self=$(realpath "$0")

case "$1" in
--as-ssh) # mpirun starts the second host's daemon with this: --as-ssh HOST WORDS...
  exec nsenter --target "$SECOND_HOST" --net --uts --mount sh -c "${*:3}"
  ;;
--as-first-host)
  shift
  hostname first-host
  coproc unshare --net --uts --mount sh -c 'hostname second-host; echo $$; exec cat'
  read -r SECOND_HOST <&"${COPROC[0]}"
  export SECOND_HOST
  on_second() { nsenter --target "$SECOND_HOST" --net --mount "$@"; }
  [ -z "${HIDDEN:-}" ] || on_second mount -t tmpfs none "$HIDDEN"
  ip link add cable type veth peer name cable netns "$SECOND_HOST"
  connect='ip address add "$0/24" dev cable && ip link set cable up && ip link set lo up'
  sh -c "$connect" 192.0.2.1
  on_second sh -c "$connect" 192.0.2.2
  mpirun --allow-run-as-root --bind-to none --host 192.0.2.1,192.0.2.2 \
    --mca plm_rsh_agent "$self --as-ssh" --mca pml ob1 --mca btl tcp,self ${VTG_DATA:+-x VTG_DATA} "$@"
  ;;
*)
  exec unshare --net --uts "$self" --as-first-host "$@"
  ;;
esac
