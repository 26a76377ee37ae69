# Three months of simulated prices. Rules need no key and cost nothing.
name: simulated-2025
market: { source: simulated, seed: 42 }
from: 2025-01-02
to: 2025-03-31
traders:
  - { name: Value, rule: value }
  - { name: Momentum, rule: growth-momentum }
  - { name: Passive, rule: equal-weight }
