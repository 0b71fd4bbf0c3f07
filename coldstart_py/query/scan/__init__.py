"""Text search over the files themselves: programs nominate files, and one matcher decides."""
