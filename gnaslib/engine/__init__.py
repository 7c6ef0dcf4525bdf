"""Runs a Program: fused kernels on the CPU, and PyG's operators on any device."""
