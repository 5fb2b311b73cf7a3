"""Where and how the networks run: the device, the switch between paths, threads, SIMD and timing."""
