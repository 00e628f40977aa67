/**
 * Built in place of `when-exit`, with which `atomically` removes its temporary files. The real one catches every
 * signal and raises it again, which would cut our own shutdown short, and that of any program that uses the library.
 */
export default function whenExit(callback: () => void): void {
  process.once('exit', callback);
}
