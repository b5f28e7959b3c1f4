"""Watching a log from outside: does each signed tree head extend the one that was kept?"""
