"""A site with one of everything, to test the server apart from the app."""

import ssl
from contextlib import asynccontextmanager

import flet as ft
import httpx
from fastapi import APIRouter

from companion.server.site import Site


@asynccontextmanager
async def small_site(services):
    def main(page, _):
        page.add(ft.Text("The screen of the host"))

    def screen_main(page, _):
        page.add(ft.Text("The main screen"))

    def player_main(seat, page, _):
        page.add(ft.Text(f"The screen of seat {seat}"))

    routes, player_routes = APIRouter(), APIRouter()
    routes.add_api_route("/api/scores", lambda: "scores", methods=["GET", "POST"])

    @player_routes.get("/rack")
    def rack(seat: int):
        return f"rack {seat}"

    yield Site(
        main=main,
        screen_main=screen_main,
        player_main=player_main,
        routes=routes,
        player_routes=player_routes,
    )


def trusting(server):
    """TLS settings that accept the server's own certificate, and check it."""
    server.call(server.services.phones.let_in)
    return ssl.create_default_context(cafile=server.services.data_dir / "phone-certificate.pem")


def client_of(server):
    return httpx.Client(verify=trusting(server), follow_redirects=True, trust_env=False)
