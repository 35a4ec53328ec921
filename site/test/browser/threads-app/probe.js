import * as tf from '@tensorflow/tfjs';
import { linear } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { probeThreads } from '../../../../packages/kernels/test/threads-probe.mjs';

export const probe = () => probeThreads({ tf, linear, useFastBackend });
