import socket
import subprocess
import sys

from deploy.stack.process import HOST, free_port


def test_no_port_is_given_twice():
    ports = [free_port() for _ in range(500)]
    assert len(set(ports)) == len(ports)


def test_a_port_that_one_process_was_given_is_not_given_to_another():
    port = free_port()
    ask = f"from deploy.stack.process import free_port; print(free_port({port}))"
    assert int(subprocess.check_output([sys.executable, "-c", ask])) != port
    with socket.create_server((HOST, port)):
        pass
