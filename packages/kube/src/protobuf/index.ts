export { boolean, integer, message, repeated, string, stringMap, time, type Message } from './codecs.ts';
