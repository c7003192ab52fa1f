"""What hides the table: hands, arms and mugs, as against shadows and lamps."""
