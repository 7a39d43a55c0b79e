"""`meowcade doctor`."""

from typing import Annotated

import typer

from meowcade.commands.board_options import Ports


def doctor(
    port: Ports = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long to wait for each board's buttons. 0 skips the test.")
    ] = 30,
) -> None:
    """Find out why a board cannot be reached, and test its screen, buttons and buzzer."""
    from serial.tools import list_ports

    from meowcade.devices.drives import bootloaders
    from meowcade.devices.ports import NO_BOARD, choose_ports
    from meowcade.devices.survey import modem_manager_advice

    if advice := modem_manager_advice():
        typer.echo(advice)
    waiting = [] if port else bootloaders()
    for bootloader in waiting:
        typer.echo(bootloader.advice)
    ports = choose_ports(port or [], everything=not port, others=1)
    if not ports and not waiting:
        typer.echo(NO_BOARD.partition(" `meowcade doctor`")[0])
        for info in list_ports.comports():
            if info.vid is not None:
                typer.echo(f"{info.device} is not a board that Meowcade knows: {info.description}.")
    healthy = [_examine(name, seconds) for name in ports]
    if waiting or not ports or not all(healthy):
        raise typer.Exit(1)


def _examine(port: str, seconds: float) -> bool:
    from meowcade.devices.self_test import BUTTON_NAMES, run_self_test
    from meowcade.devices.survey import look_at
    from meowcade.errors import MeowcadeError

    seen = look_at(port)
    typer.echo(seen.problem or f"{port}: {seen.identity}, Meowcade {seen.firmware}.")
    if not seen.is_current:
        if seen.identity:
            typer.echo("The port works. Run `meowcade flash` to be able to test the board itself.")
        return False
    if not seconds:
        return True
    typer.echo("Look for red, green and blue bars in a white frame, and listen for four rising notes.")
    missing = list(BUTTON_NAMES)
    try:
        for missing in run_self_test(port, seconds):
            typer.echo(f"Press: {', '.join(missing)}" if missing else "Every button works.")
    except MeowcadeError as error:
        typer.echo(error)
        return False
    if len(missing) == len(BUTTON_NAMES):
        typer.echo("No button was pressed, so the buttons are untested.")
        return True
    if missing:
        typer.echo(f"Nothing came from: {', '.join(missing)}.")
    return not missing
