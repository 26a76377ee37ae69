# Two models as two personas, with and without one more instruction, over six months.
# See the likely cost:  trading-floor experiment examples/experiment.yaml --estimate
name: models-and-caution
floor:
  market: { source: simulated, seed: 1 }
  from: 2025-01-02
  to: 2025-06-30
  every: 10d
  symbols: [AAPL, MSFT, JPM, XOM, SPY, TLT, GLD]
models:
  - openai/gpt-6-luna
  - deepseek/deepseek-flash
personas: [warren, ray]
prompts:
  - plain
  - name: cautious
    text: Before each order, say what would prove it wrong.
baselines: [equal-weight]
periods: 6
repeats: 1
budget: { usdTotal: 5 }
