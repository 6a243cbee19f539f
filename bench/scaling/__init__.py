"""How bots improve with thinking: each at several budgets, all rated on one scale."""
