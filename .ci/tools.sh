# Sourced by .ci/run: compilers, Chromium, ffmpeg, Python for the PyTorch twins, and a software Vulkan driver for Dawn.

packages=(gcc libc6-dev clang-16 lld-16 chromium ffmpeg libvulkan1 python3-venv git)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

# Dawn rejects Debian 12's own lavapipe. To test on a real GPU, set VK_ICD_FILENAMES to its driver.
if [ -z "${VK_ICD_FILENAMES:-}" ]; then
  export VK_ICD_FILENAMES="$PWD/.cache/lavapipe/share/vulkan/icd.d/lvp_icd.x86_64.json"
  if [ ! -f "$VK_ICD_FILENAMES" ]; then
    command -v micromamba >/dev/null || { echo 'CI needs micromamba, to install mesa-lavapipe.' >&2; exit 1; }
    micromamba create --yes --quiet --prefix "$PWD/.cache/lavapipe" --override-channels -c conda-forge mesa-lavapipe
  fi
fi
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-$(mktemp -d)}"
