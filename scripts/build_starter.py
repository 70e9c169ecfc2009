"""Rebuilds the budget starter's shipped weights: `python -m scripts.build_starter`."""

from inkledger.budget.starter.building import StarterHyperparameters, build

if __name__ == "__main__":
    build(StarterHyperparameters(), lambda stage, done, total: print(stage, done, "of", total))
