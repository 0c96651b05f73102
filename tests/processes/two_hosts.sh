#!/usr/bin/env bash
# Makes beds on two hosts, which are network namespaces of this machine joined by a virtual cable,
# and compares them with those that the same processes make on one. Needs root and Open MPI 4.
#   tests/processes/two_hosts.sh build/bin/grainpack
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
hosts=("grainpack-a$$" "grainpack-b$$")
trap 'for host in "${hosts[@]}"; do ip netns delete "$host"; done; rm -r "$folder"' EXIT
cd "$folder"

for host in "${hosts[@]}"; do ip netns add "$host"; done
ip -n "${hosts[0]}" link add cable type veth peer name cable netns "${hosts[1]}"
for k in 0 1; do
  ip -n "${hosts[k]}" address add "192.0.2.$((k + 1))/24" dev cable
  for link in lo cable; do ip -n "${hosts[k]}" link set "$link" up; done
done

# Stands for ssh. A name of its own keeps MPI from taking the second host for the first.
cat >enter <<END
#!/bin/sh
shift
exec ip netns exec ${hosts[1]} unshare --uts sh -c "hostname second; \$*"
END
chmod +x enter

sent() { ip netns exec "${hosts[1]}" cat /sys/class/net/cable/statistics/tx_bytes; }

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
for job in "--count 5e4 --sizes uniform:1,2 --porosity 0.38" \
  "--count 600 --shape dimer:1.4 --diameter 1mm --state stressed --stress 1e5 --friction 0.5"; do
  read -ra pack <<<"$program pack --mpi --backend cpu --threads 1 --quiet $job"
  mpirun -n 4 --oversubscribe "${pack[@]}" -o one.data
  before=$(sent)
  ip netns exec "${hosts[0]}" mpirun -n 4 --host 192.0.2.1:2,192.0.2.2:2 --bind-to none \
    --mca plm_rsh_agent "$PWD/enter" --mca btl tcp,vader,self \
    "${pack[@]}" -o two.data --resources resources.json
  grep -q '"machines": *2' resources.json
  cmp one.data two.data
  echo "The same bytes, and $((($(sent) - before) / 1000)) kB from the second host: $job"
done
