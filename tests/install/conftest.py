pytest_plugins = ["installation"]
