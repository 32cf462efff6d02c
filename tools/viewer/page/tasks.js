// Processes and threads, and which of them is chosen.
/** @import {Task} from "./types.js" */
import { NONE, data, grouped } from "./data.js";
import { chosen } from "./state.js";

/** @type {Task[]} By index. */
export const threads = [];
/** @type {Task[]} */
export const processes = [];
for (const task of data.tasks) {
  if (task.thread === NONE) processes[task.process] = task;
  else threads[task.thread] = task;
}
const threadsByProcess = grouped(Object.values(threads), (thread) => thread.process);

/** @param {Task} task */
export function threadsOf(task) {
  return task.thread === NONE ? (threadsByProcess.get(task.process) ?? []) : [task];
}

/**
 * A thread that is alone in its process stands for both.
 * @param {Task} task
 */
export function isAlone(task) {
  return threadsByProcess.get(task.process)?.length === 1;
}

/** @param {Task} task */
export function isProcess(task) {
  return task.thread === NONE || isAlone(task);
}

export const shownTasks = data.tasks.filter((task) => task.thread !== NONE || !isAlone(task));

/** @param {Task} task */
export function taskKey(task) {
  return isProcess(task) ? `p${task.process + 1}` : `t${task.thread + 1}`;
}

/** @param {Task} task */
export function taskTitle(task) {
  if (task.rank !== NONE && (isProcess(task) || task.rank !== processes[task.process].rank))
    return `rank ${task.rank}`;
  return isProcess(task) ? `process ${task.process + 1}` : `thread ${task.thread + 1}`;
}

/** @param {Task} task */
export function taskLabel(task) {
  const { rank } = processes[task.process];
  return `${isProcess(task) || rank === NONE ? "" : `rank ${rank}, `}${taskTitle(task)}: ${isProcess(task) ? processes[task.process].name.replace(/^\S*\//, "") : task.name}`;
}

const tasksByKey = new Map(shownTasks.map((task) => [taskKey(task), task]));

/** Undefined for all. */
export function chosenTask() {
  return tasksByKey.get(chosen("task"));
}

export function chosenThreads() {
  const task = chosenTask();
  return task ? threadsOf(task) : Object.values(threads);
}
