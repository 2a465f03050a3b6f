"""The leap of a step: the smallest relation that implies it, and the facts that give that relation."""
