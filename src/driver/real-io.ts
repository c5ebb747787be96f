import { createHook } from 'node:async_hooks';
import { unsupportedNode } from './unsupported-node';

/**
 * What we read of Node's asynchronous resources. Node has no public way to ask whether one is at work, so all but
 * `hasRef` are its private fields. `real-io-check.ts` proves them on a Node that we have not tested.
 */
interface NodeResource {
  /** On a timer: it has fired or was cleared. */
  readonly _destroyed?: boolean;
  /** On a job of `node:crypto`: its callback. A synchronous job has none. */
  readonly ondone?: unknown;
  /** On a stream of `node:zlib`: the chunk that it is working on. */
  readonly buffer?: unknown;
  /** On an HTTP request that reuses a socket: that socket. */
  readonly handle?: NodeResource;
  hasRef?(): boolean | undefined;
}

/** Types of resource that call back once: file access, DNS lookups and connection attempts. */
const REQUEST_TYPE = /^(FSREQ|FILEHANDLECLOSEREQ|GETADDRINFO|GETNAMEINFO|QUERYWRAP|TCPCONNECT|PIPECONNECT)/;
/** Types of resource that last: sockets, child processes, worker threads and compression streams. */
const HANDLE_TYPE = /^(TCPWRAP|PROCESSWRAP|WORKER|ZLIB)$/;
/** The same kinds of work, as `process.getActiveResourcesInfo` names them. */
const ACTIVE_RESOURCE_TYPE = /^(FSReq|TCPSocket|GetAddrInfo|Connect|Process|CloseReq)/;

/** Knows whether users' code has real work under way: files, sockets, child processes, compression or cryptography. */
export class RealIo {
  /** Work that is over once it has called back, by async id. Each has a test of whether it is still to call back. */
  private readonly requests = new Map<number, () => boolean>();
  /** Resources that work now and then, for as long as they exist. */
  private readonly handles = new Set<WeakRef<NodeResource>>();
  private readonly knownHandles = new WeakSet<NodeResource>();
  private readonly hook = createHook({
    init: (id, type, _trigger, resource) => {
      if (type !== 'PROMISE' && type !== 'TickObject' && this.isUsersCode()) this.track(id, type, resource);
    },
    after: (id) => void this.requests.delete(id),
  });

  /** @param isUsersCode Whether the work that the running code starts is to be tracked. */
  constructor(private readonly isUsersCode: () => boolean) {}

  public get busy(): boolean {
    for (const [id, isPending] of this.requests) {
      if (isPending()) return true;
      this.requests.delete(id);
    }
    for (const reference of this.handles) {
      const handle = reference.deref();
      // An HTTP client unreferences a socket while it is idle, and zlib drops its buffer.
      if (handle?.hasRef?.() || handle?.buffer) return true;
      if (!handle) this.handles.delete(reference);
    }
    return false;
  }

  /** Whether any code in the process, the test's included, has real work under way. */
  public get processIsBusy(): boolean {
    return process.getActiveResourcesInfo().some((type) => ACTIVE_RESOURCE_TYPE.test(type));
  }

  public start(): void {
    this.hook.enable();
  }

  /** Open requests are forgotten, since their callbacks would go unseen. */
  public stop(): void {
    this.hook.disable();
    this.requests.clear();
  }

  private track(id: number, type: string, resource: NodeResource): void {
    const handle = resource.handle ?? resource;
    if (REQUEST_TYPE.test(type)) {
      this.requests.set(id, () => true);
    } else if (type === 'Immediate' || type === 'Timeout') {
      this.requests.set(id, () => isPendingTimer(resource));
    } else if (isCryptoJob(type)) {
      this.requests.set(id, () => resource.ondone !== undefined);
    } else if (HANDLE_TYPE.test(type) && !this.knownHandles.has(handle)) {
      this.knownHandles.add(handle);
      this.handles.add(new WeakRef(handle));
    }
  }
}

function isPendingTimer(timer: NodeResource): boolean {
  if (timer._destroyed === undefined) throw unsupportedNode('it cannot tell whether a real timer is pending');
  return !timer._destroyed && timer.hasRef?.() === true;
}

function isCryptoJob(type: string): boolean {
  return type.endsWith('REQUEST') && !type.startsWith('HTTP');
}
