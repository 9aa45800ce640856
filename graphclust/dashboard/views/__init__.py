"""The pages, one to a file. Streamlit runs each as a script."""
