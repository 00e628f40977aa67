#!/usr/bin/env node
import { cacheCompiledCode } from './cache-path.ts';

cacheCompiledCode();
void import('./program.ts');
