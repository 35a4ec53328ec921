packages:
  - packages/*

verifyDepsBeforeRun: install
useStderr: true
linkWorkspacePackages: true

# No @vtg name is ever looked up in a registry.
overrides:
  "@vtg/core": workspace:*
  "@vtg/f2g": workspace:*
  "@vtg/hero": workspace:*
  "@vtg/kernels": workspace:*
  "@vtg/library": workspace:*
  "@vtg/metrics": workspace:*
  "@vtg/models": workspace:*
  "@vtg/pipeline": workspace:*

onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - core-js
  # Its binary comes in a package for each platform.
  - koffi
  # Its install script only downloads CUDA libraries.
  - onnxruntime-node
  - protobufjs
  - sharp
  - webgpu
