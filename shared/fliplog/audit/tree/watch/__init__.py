"""Watching a log from outside: does each checkpoint extend the one that was kept?"""
