@echo off
rem The packaged app's command. It runs on the app's own Node, and needs nothing on the PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Patchbay.exe" "%~dp0..\app.asar\dist\node\cli.js" %*
exit /b %ERRORLEVEL%
