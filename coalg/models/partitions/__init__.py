"""Random partitions: the Chinese restaurant and its kin."""
