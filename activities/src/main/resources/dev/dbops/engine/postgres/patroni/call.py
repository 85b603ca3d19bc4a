# call.py METHOD PATH: calls the REST API of the Patroni in this container, using Patroni's own configuration and credentials.
# Reads the request body from one line of standard input. Prints the HTTP status, then the response body.
# With the method LOCAL, it instead prints each PostgreSQL parameter in Patroni's local configuration, and the file that sets it.
# With the method FORGET, and this Patroni's scope in place of the path, it freezes Patroni and deletes that scope from the DCS.
import base64, glob, http.client, json, os, signal, sys


def words(path):
    return open(path, errors="surrogateescape").read().split("\0")[:-1]


def patroni_process():
    """Returns Patroni's directory in /proc, its interpreter, and its arguments."""
    for folder in sorted(glob.glob("/proc/[0-9]*"), key=len):
        try:
            args = words(folder + "/cmdline")
            names = [os.path.basename(arg) for arg in args[:3]]
            if names and "python" not in names[0].lower():
                del names[1:]  # skip a supervisor, such as "runsv patroni", which does not have Patroni's settings
            for at, name in enumerate(names):
                if name in ("patroni", "patroni.py"):
                    return folder, args[0], args[at + 1:]
        except OSError:
            pass
    return "/proc/self", None, []


def environment(folder):
    env = dict(os.environ)
    try:
        env.update(pair.split("=", 1) for pair in words(folder + "/environ") if "=" in pair)
    except OSError:
        pass
    return env


def documents(folder, args):
    """Returns (source, document) for Patroni's local configuration, lowest precedence first. A file overrides the variable."""
    texts = []
    for arg in args:
        path = os.path.join(folder, "cwd", arg)
        files = sorted(glob.glob(path + "/*.y*ml")) if os.path.isdir(path) else [path]
        texts += [(arg + file[len(path):], open(file).read()) for file in files if os.path.isfile(file)]
    texts = texts or [("PATRONI_CONFIGURATION", environment(folder).get("PATRONI_CONFIGURATION", ""))]
    return [(place, yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}) for place, text in texts]


def local_parameters(folder, args):
    return {name.lower(): os.path.normpath(place) for place, document in documents(folder, args)
            for name in (document.get("postgresql") or {}).get("parameters") or {}}


def settings(folder, args):
    env = environment(folder)
    found = {"restapi": {}, "ctl": {}}
    for _, document in documents(folder, args):
        for section, values in found.items():
            values.update(document.get(section) or {})
    for section, values in found.items():
        values.update(values.get("authentication") or {})
        prefix = "PATRONI_" + section.upper() + "_"
        values.update((name[len(prefix):].lower(), value) for name, value in env.items() if name.startswith(prefix))
    return found["restapi"], found["ctl"]


def forget(folder, args, scope):
    from patroni.config import Config
    from patroni.dcs import get_dcs
    os.environ.update(environment(folder))
    os.chdir(folder + "/cwd")
    config = Config(args[-1] if args else None, validator=None)
    if config["scope"] != scope:
        return 409
    for other in glob.glob("/proc/[0-9]*"):  # as PID 1, Patroni runs in a child with the same command line
        try:
            if words(other + "/cmdline") == words(folder + "/cmdline"):
                os.kill(int(os.path.basename(other)), signal.SIGSTOP)
        except OSError:
            pass
    get_dcs(config).delete_cluster()
    return 200


def connect(api, ctl):
    host, port = str(api.get("listen", ":8008")).rsplit(":", 1)
    host = {"": "127.0.0.1", "*": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host.strip("[]"), host.strip("[]"))
    if not api.get("certfile"):
        return http.client.HTTPConnection(host, int(port), timeout=timeout)
    import ssl
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE  # the connection never leaves this pod
    own = ctl if ctl.get("certfile") else api
    tls.load_cert_chain(own["certfile"], own.get("keyfile"), own.get("keyfile_password"))
    return http.client.HTTPSConnection(host, int(port), timeout=timeout, context=tls)


method, path = sys.argv[1:3]
timeout = 10 if method == "GET" else 45  # Patroni replies to a switchover only once it has finished
folder, python, args = patroni_process()
try:
    import yaml
except ImportError:  # Patroni may be in a virtual environment, so rerun this script with Patroni's Python
    if not python or os.environ.get("DBOPS_RETRIED"):
        print("found no Python with yaml", end="")
        sys.exit(1)
    os.execvpe(python, [python] + words("/proc/self/cmdline")[1:], dict(os.environ, DBOPS_RETRIED="1"))
try:
    if method == "LOCAL":
        print("200\n" + json.dumps(local_parameters(folder, args)))
        sys.exit()
    if method == "FORGET":
        print(forget(folder, args, path), flush=True)
        os._exit(0)  # the DCS client may have started threads
    api, ctl = settings(folder, args)
    user = ctl if ctl.get("username") else api
    login = "%s:%s" % (user["username"], user.get("password", "")) if user.get("username") else user.get("auth")
    headers = {"Authorization": "Basic " + base64.b64encode(login.encode()).decode()} if login else {}
    body = None if method == "GET" else sys.stdin.buffer.readline()
    connection = connect(api, ctl)
    connection.request(method, path, body, headers)
except Exception as error:  # print only the exception's type, since its message may quote the configuration
    print(type(error).__name__, end="")
    sys.exit(1)
try:
    response = connection.getresponse()
    sys.stdout.buffer.write(b"%d\n%s" % (response.status, response.read()))
except (OSError, http.client.HTTPException):
    print(0)
