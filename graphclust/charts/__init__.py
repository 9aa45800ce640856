"""Plotly figures from tables. Nothing here knows of Streamlit or of the database."""
