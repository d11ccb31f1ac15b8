"""Result documents: what each operation returns, and what every view is drawn from."""
