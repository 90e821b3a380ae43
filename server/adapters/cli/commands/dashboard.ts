import type { Command } from 'commander';
import { findRepository } from '#memory/workspace/repository';
import { addCommand } from '../command';
import { addDashboardOptions, openDashboard } from '../open-dashboard';

export function register(program: Command): void {
  const description = {
    usage: 'dashboard [dir]',
    summary: 'Open the dashboard on this repository',
    example: 'ctxkit dashboard --no-open',
  };
  addDashboardOptions(
    addCommand(program, description, (call) =>
      openDashboard(call, call.workspace(findRepository(call.args[0] ?? '.'))),
    ),
  );
}
