"""The search for steps. Nothing here has to be right: a wrong guess only loses a proof."""
