"""Devices, precision and tensors: what a network runs on."""
