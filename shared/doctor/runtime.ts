/** The program that runs a server's code. */
export interface Runtime {
  name: string;
  version: string;
  path: string;
}
