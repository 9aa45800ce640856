"""The Streamlit app. It uses only what `import graphclust` offers."""
