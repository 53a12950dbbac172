"""Break & Run and player statistics: their files, their routes and their terminal output."""
