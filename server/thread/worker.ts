/** The entry of the analysis thread. */
import { parentPort } from 'node:worker_threads';
import { answerAnalyses } from './analyse';

if (parentPort !== null) answerAnalyses(parentPort);
