// Loaded into the suite's process before the suite.
const { Server } = require('node:net');

// Its mock servers name no host, which means every interface. Giving `listen` one would make it asynchronous, and
// the mocks read their port at once; so the host is supplied one step further down.
const bind = Server.prototype._listen2;
Server.prototype._listen2 = function (address, port, family, ...rest) {
  return address ? bind.call(this, address, port, family, ...rest) : bind.call(this, '127.0.0.1', port, 4, ...rest);
};

// Under Electron, its argument parser expects a script's path only if this is set.
process.defaultApp = true;
