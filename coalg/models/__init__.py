"""The models of the papers, each as its formula. They use only the names of `coalg` and `coalg.defining`."""
