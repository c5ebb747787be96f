"""Stands in for Lambda's Python runtime, in a process of its own. messages.ts has the protocol.

Its arguments are the folders to import from, before those of the interpreter.
"""

import json
import os
import sys
import time

PIPE = 3
LEVELS = ((40, "error"), (30, "warn"), (20, "info"), (0, "debug"))
STRAY_HOST = r"\.(amazonaws\.com(\.cn)?|api\.aws)$|^(localhost|127(\.\d+){3}|::1)$"


class RuntimeFault(Exception):
    """An error that Lambda reports under a name of its own."""

    def __init__(self, error_type, message):
        super().__init__(message)
        self.error_type = error_type


class LambdaContext:
    def __init__(self, message):
        self.aws_request_id = message["requestId"]
        self.invoked_function_arn = message["functionArn"]
        self.function_name = os.environ.get("AWS_LAMBDA_FUNCTION_NAME")
        self.function_version = os.environ.get("AWS_LAMBDA_FUNCTION_VERSION")
        self.memory_limit_in_mb = os.environ.get("AWS_LAMBDA_FUNCTION_MEMORY_SIZE")
        self.log_group_name = os.environ.get("AWS_LAMBDA_LOG_GROUP_NAME")
        self.log_stream_name = os.environ.get("AWS_LAMBDA_LOG_STREAM_NAME")
        self.identity = self.client_context = self.tenant_id = None
        self._deadline = message["deadline"]

    def get_remaining_time_in_millis(self):
        return max(0, self._deadline - int(time.time() * 1000))

    def log(self, text):
        sys.stdout.write(str(text))


class AfterImport:
    """Sets a module up once the code has imported it. To import it ourselves would slow every start."""

    def __init__(self, name, set_up):
        self.name = name
        self.set_up = set_up

    def find_spec(self, name, path=None, target=None):
        if name != self.name:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_set_up(module):
            execute(module)
            self.set_up(module)

        spec.loader.exec_module = execute_and_set_up
        return spec


def keep_sdk_calls_local(httpsession):
    """Sends us the calls that are aimed at AWS, as an old boto3's are, or at another local endpoint."""
    import copy
    import re
    from urllib.parse import urlsplit

    plain_send = httpsession.URLLib3Session.send

    def send_to_us(session, request):
        url = urlsplit(request.url)
        origin = f"{url.scheme}://{url.netloc}"
        is_stray = origin != endpoint and re.search(STRAY_HOST, url.hostname or "")
        if is_stray and "AWS4-HMAC-SHA256 " in str(request.headers.get("Authorization")):
            request = copy.copy(request)
            request.url = endpoint + request.url[len(origin):]
            request.headers["x-cdk-safe-queues-aimed-at"] = origin
            request.headers["x-cdk-safe-queues-caller"] = access_key
        return plain_send(session, request)

    httpsession.URLLib3Session.send = send_to_us


def set_up_logging(logging):
    """Gives the root logger a handler, as Lambda does."""

    class LambdaLoggerHandler(logging.Handler):
        def emit(self, record):
            record.aws_request_id = request_id
            level = next(name for least, name in LEVELS if record.levelno >= least)
            try:
                send(type="log", level=level, text=self.format(record))
            except Exception:
                self.handleError(record)

    logging.getLogger().addHandler(LambdaLoggerHandler())


def send(**message):
    replies.write(json.dumps(message).encode() + b"\n")
    replies.flush()


def report_of(error):
    import traceback

    cause = error.__cause__ if isinstance(error, RuntimeFault) else error
    frames = traceback.extract_tb(cause.__traceback__) if cause else []
    of_user = [frame for frame in frames if frame.filename != __file__ and not frame.filename.startswith("<frozen")]
    return {
        "errorType": error.error_type if isinstance(error, RuntimeFault) else type(error).__name__,
        "errorMessage": str(error),
        "stackTrace": "".join(traceback.format_list(of_user)).splitlines(),
    }


def load_handler(handler):
    path, _, name = handler.rpartition(".")
    if not path:
        raise RuntimeFault("Runtime.MalformedHandlerName", f"Bad handler '{handler}': it must be module.function")
    module_name = path.replace("/", ".").lstrip(".")
    try:
        __import__(module_name)
    except ImportError as error:
        raise RuntimeFault("Runtime.ImportModuleError", f"Unable to import module '{path}': {error}") from error
    except SyntaxError as error:
        raise RuntimeFault("Runtime.UserCodeSyntaxError", f"Syntax error in module '{path}': {error}") from error
    if not hasattr(sys.modules[module_name], name):
        raise RuntimeFault("Runtime.HandlerNotFound", f"Handler '{name}' missing on module '{path}'")
    return getattr(sys.modules[module_name], name)


def encode_other(value):
    """DynamoDB gives numbers as decimals, and Lambda accepts those in a response."""
    if isinstance(value, getattr(sys.modules.get("decimal"), "Decimal", ())):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, bytes):
        return value.decode()
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


def marshal(response):
    try:
        return json.dumps(response, default=encode_other)
    except (TypeError, ValueError) as error:
        raise RuntimeFault("Runtime.MarshalError", f"Unable to marshal response: {error}") from None


def serve():
    global request_id
    try:
        handler = load_handler(os.environ["_HANDLER"])
    except Exception as error:
        return send(type="error", error=report_of(error), fatal=True)
    send(type="ready")
    for line in open(PIPE, "rb", closefd=False):
        message = json.loads(line)
        request_id = message["requestId"]
        os.environ["_X_AMZN_TRACE_ID"] = message["traceId"]
        try:
            send(type="response", json=marshal(handler(message["event"], LambdaContext(message))))
        except Exception as error:
            send(type="error", error=report_of(error))


if __name__ == "__main__":
    request_id = ""
    endpoint, access_key = os.environ["AWS_ENDPOINT_URL"], os.environ["AWS_ACCESS_KEY_ID"]
    replies = open(PIPE, "wb", closefd=False)
    os.set_inheritable(PIPE, False)
    sys.path[:1] = sys.argv[1:]
    del sys.argv[1:]
    if "logging" in sys.modules:
        set_up_logging(sys.modules["logging"])
    else:
        sys.meta_path.insert(0, AfterImport("logging", set_up_logging))
    sys.meta_path.insert(0, AfterImport("botocore.httpsession", keep_sdk_calls_local))
    serve()
