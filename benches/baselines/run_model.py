"""Runs a model file under CPython, and prints its value as JSON: run_model.py MODEL.py INPUT.json."""

import json
import sys
import threading


def print_value():
    namespace = {}
    with open(sys.argv[1]) as source, open(sys.argv[2]) as arguments:
        exec(source.read(), namespace)
        print(json.dumps(namespace["solve"](**json.load(arguments))))


# Each call through @cache also takes space on the native stack.
sys.setrecursionlimit(10**7)
threading.stack_size(1 << 30)
threading.Thread(target=print_value).start()
