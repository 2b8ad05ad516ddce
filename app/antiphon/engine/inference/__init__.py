"""From a Gaussian prior and one participant's answers to a Gaussian posterior."""
