#!/usr/bin/env node
import Module from 'node:module';
import { cachePath } from './cache-path.ts';

// Node 22 and later can keep what they compile of the modules that load from here on.
(Module as { enableCompileCache?: (folder: string) => void }).enableCompileCache?.(cachePath('compiled'));

void import('./program.ts');
