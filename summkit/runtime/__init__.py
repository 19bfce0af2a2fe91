"""What a model runs on: devices, precision, processes, tensor files and downloads."""
