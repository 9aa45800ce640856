"""The jobs that chain the stages. Every interface calls these."""
