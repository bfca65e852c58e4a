"""What turns cost: list prices, and totals of tokens and dollars."""
